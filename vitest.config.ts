import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["**/node_modules/**", "**/fixtures/**"],
    reporters: ["default", "./test/support/tally.ts"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
