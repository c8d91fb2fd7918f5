/** Ends a test run with one plain line. A file that fails to load, or an error outside any test, counts as a failure. */
export default class Tally {
  onTestRunEnd(files, errors) {
    const states = files.flatMap((file) => [...file.children.allTests()].map((test) => test.result().state));
    const count = (state) => states.filter((each) => each === state).length;
    const failed = count("failed") + files.filter((file) => file.errors().length > 0).length + errors.length;
    const skipped = count("skipped") > 0 ? `, ${count("skipped")} skipped` : "";
    process.once("exit", () => console.log(`${count("passed")} passed, ${failed} failed${skipped}`));
  }
}
