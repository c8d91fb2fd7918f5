export function createLockout({ attempts, seconds }) {
  const failures = new Map();
  function recent(user, now) {
    const times = failures.get(user) ?? [];
    return times.filter((time) => now - time < seconds);
  }
  return {
    fail(user, now) {
      failures.set(user, [...recent(user, now), now]);
    },
    succeed(user) {
      failures.delete(user);
    },
    isLocked(user, now) {
      return recent(user, now).length >= attempts;
    },
  };
}
