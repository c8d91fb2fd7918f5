import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAddress } from "../../src/workers/address.ts";

test("any password comes through whole when escaped, and is never shown, escaped or not", () => {
  const passwords = fc.string().map((text) => `hunter2${text}hunter2`);
  const property = fc.property(passwords, (password) => {
    const { shown, options } = parseAddress(`rediss://me:${encodeURIComponent(password)}@localhost:7000/2`);
    expect(shown).toBe("rediss://localhost:7000/2");
    expect(options).toMatchObject({ username: "me", password, port: 7000, db: 2, tls: { servername: "localhost" } });
    let said = "";
    try {
      said = parseAddress(`redis://:${password}@localhost`).shown;
    } catch (error) {
      said = error.message;
    }
    expect(said).not.toContain("hunter2");
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.for(["localhost:6379", "http://localhost", "redis://", "redis://localhost/x", "redis://localhost?password=1"])(
  "%s is refused",
  (written) => expect(() => parseAddress(written)).toThrow("--queue: "),
);
