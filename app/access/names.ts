/** The name of a wiki or a token. It stands in URLs, file names and labels as it is. */
export const NAME = /^[A-Za-z\d][\w.-]{0,63}$/;

export const NAME_RULE =
  "up to 64 ASCII letters, digits, dots, hyphens and underscores, starting with a letter or a digit";
