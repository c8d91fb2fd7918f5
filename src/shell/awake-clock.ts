const TICK_MS = 1000;
/** A tick this late means that the machine slept or the process was suspended. */
const GAP_MS = 5000;

export interface AwakeClock {
  /** Seconds since the clock began, less any sleep. */
  seconds(): number;
  slept(): boolean;
  stop(): void;
}

/**
 * Times work on a machine that may sleep. The monotonic clock halts in sleep on some systems and not on others, so
 * sleep is seen as a late tick by either clock.
 */
export function startAwakeClock(): AwakeClock {
  let [monotonic, wall, awake, slept] = [performance.now(), Date.now(), 0, false];
  const tick = (): void => {
    const [nowMonotonic, nowWall] = [performance.now(), Date.now()];
    if (Math.max(nowMonotonic - monotonic, nowWall - wall) > GAP_MS) slept = true;
    else awake += nowMonotonic - monotonic;
    [monotonic, wall] = [nowMonotonic, nowWall];
  };
  const timer = setInterval(tick, TICK_MS).unref();
  return {
    seconds: () => {
      tick();
      return awake / 1000;
    },
    slept: () => {
      tick();
      return slept;
    },
    stop: () => clearInterval(timer),
  };
}
