import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const { host, port, greeting } = JSON.parse(readFileSync(new URL("config.json", import.meta.url), "utf8"));

createServer((_request, response) => response.end(greeting)).listen(port, host);
