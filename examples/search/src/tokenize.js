/** The words of a text, in lower case and without accents. */
export function tokenize(text) {
  const words = [];
  let word = "";
  for (const character of text.toLowerCase()) {
    const letter = character <= "~" ? character : character.normalize("NFD").replace(/\p{M}/gu, "");
    if (/^[\p{L}\p{N}]*$/u.test(letter)) {
      word += letter;
    } else {
      if (word) words.push(word);
      word = "";
    }
  }
  if (word) words.push(word);
  return words;
}
