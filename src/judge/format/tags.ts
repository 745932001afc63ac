/** Tokenizers turn tags such as <think>, </s> and <|im_start|> into control tokens, wherever they stand. */
export function defuseTags(text: string): string {
  return text.replace(/<(?=[\p{L}/|｜])/gu, "‹");
}
