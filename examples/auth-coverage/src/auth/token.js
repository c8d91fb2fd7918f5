import { createHmac, timingSafeEqual } from "node:crypto";

function sign(body, secret) {
  return createHmac("sha256", secret).update(body).digest("base64url");
}

export function issueToken(user, secret, now, lifetime = 3600) {
  if (!secret) {
    throw new Error("a secret is required");
  }
  const claims = { user, expires: now + lifetime };
  const body = Buffer.from(JSON.stringify(claims)).toString("base64url");
  return `${body}.${sign(body, secret)}`;
}

export function readToken(token, secret, now) {
  const [body, signature = ""] = token.split(".");
  const [given, expected] = [Buffer.from(signature), Buffer.from(sign(body, secret))];
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
    return { error: "forged" };
  }
  const claims = JSON.parse(Buffer.from(body, "base64url").toString());
  if (claims.expires <= now) {
    return { error: "expired" };
  }
  return { user: claims.user };
}
