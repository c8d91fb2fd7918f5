exports.recorder = require("../launcher/launch.cjs").load("src/store/record.ts").recorder;
