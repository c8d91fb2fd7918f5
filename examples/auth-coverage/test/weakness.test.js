import assert from "node:assert/strict";
import { test } from "node:test";
import { weakness } from "../src/auth/index.js";

test("a long, varied password is not weak", () => assert.equal(weakness("correct horse"), null));
