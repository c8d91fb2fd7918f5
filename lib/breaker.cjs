const breaker = require("../launcher/launch.cjs").load("src/supervise/index.ts");

exports.Breaker = breaker.Breaker;
exports.Supervisor = breaker.Supervisor;
exports.aiSdk = breaker.aiSdk;
exports.modelJudge = breaker.modelJudge;
exports.listBreakers = breaker.listBreakers;
exports.listQuestions = breaker.listQuestions;
exports.answerQuestion = breaker.answerQuestion;
exports.readAllowlist = breaker.readAllowlist;
exports.allowTool = breaker.allowTool;
exports.disallowTool = breaker.disallowTool;
