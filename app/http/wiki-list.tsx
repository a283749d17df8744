import type { HostedWiki } from "./hosted-wiki.js";

/** The front page of a server of named wikis. It borrows the reader's style from the first of them. */
export function wikiList(wikis: HostedWiki[]): string {
  const [first] = wikis;
  return `<!doctype html>${(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Wikis</title>
        {first && <link rel="icon" href={`${first.root}assets/icon.svg`} />}
        {first && <link rel="stylesheet" href={`${first.root}assets/reader.css`} />}
      </head>
      <body>
        <main>
          <h1>Wikis</h1>
          {!first && <p>This token may read none.</p>}
          <ul>
            {wikis.map(({ name, root }) => (
              <li>
                <a href={root}>{name}</a>
              </li>
            ))}
          </ul>
        </main>
      </body>
    </html>
  )}`;
}
