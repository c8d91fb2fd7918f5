// The entry point of "deeploop/record".
export { recorder } from "./recordings.ts";
