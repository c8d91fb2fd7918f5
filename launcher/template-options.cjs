/**
 * Values are escaped in `*.html.hbs` only, and a misspelt field is an error.
 * @param {string} name
 */
exports.templateOptions = (name) => ({ strict: true, noEscape: !name.endsWith(".html.hbs") });
