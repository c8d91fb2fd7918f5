import assert from "node:assert/strict";
import { test } from "node:test";
import { createSearch } from "../src/search.js";

const search = createSearch([
  "Red apples, green apples",
  "A green café by the river",
  "Apples and pears",
  "Route 66: the green road",
]);

test("ranks by how often the words occur", () => assert.deepEqual(search("apples"), [0, 2]));
test("needs every word", () => assert.deepEqual(search("green apples"), [0]));
test("keeps the order of equal hits", () => assert.deepEqual(search("green"), [0, 1, 3]));
test("matches whole words only", () => assert.deepEqual(search("apple"), []));
test("ignores case and punctuation", () => assert.deepEqual(search("ROUTE-66!"), [3]));
test("ignores accents", () => assert.deepEqual([search("cafe"), search("ríver")], [[1], [1]]));
test("stops at the limit", () => assert.deepEqual(search("green", 2), [0, 1]));
test("finds nothing for an empty query", () => assert.deepEqual(search("  "), []));
