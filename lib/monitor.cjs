exports.createMonitor = require("../launcher/launch.cjs").load("src/convergence/index.ts").createMonitor;
