import { randomBytes, scryptSync, timingSafeEqual } from "node:crypto";

export function weakness(password) {
  if (password.length < 10) {
    return "too short";
  }
  if (new Set(password).size < 5) {
    return "too repetitive";
  }
  return null;
}

export function hashPassword(password) {
  const salt = randomBytes(16).toString("hex");
  const hash = scryptSync(password, salt, 32).toString("hex");
  return `${salt}:${hash}`;
}

export function verifyPassword(password, stored) {
  const [salt, hash] = stored.split(":");
  if (hash?.length !== 64) {
    return false;
  }
  return timingSafeEqual(scryptSync(password, salt, 32), Buffer.from(hash, "hex"));
}
