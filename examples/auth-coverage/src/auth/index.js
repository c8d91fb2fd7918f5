export { createLockout } from "./lockout.js";
export { hashPassword, verifyPassword, weakness } from "./password.js";
export { issueToken, readToken } from "./token.js";
