import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { z } from "zod";
import { DreamwikiError } from "../../wiki/errors.js";
import { syncFolder } from "../../wiki/folder/files.js";
import { type Access, hasHash, tokenHash } from "./access.js";
import { NAME, NAME_RULE } from "./names.js";

/** A token holds its name, so that one which leaks says what to revoke. */
const TOKEN = /^dreamwiki_(.+)_[\da-f]{64}$/;
const ENDING = ".json";

const wikiNames = z.array(z.string().regex(NAME));
const fileSchema = z.strictObject({
  /** The token is 256 random bits, so a slow hash would add nothing. */
  sha256: z.string().regex(/^[\da-f]{64}$/),
  createdAt: z.string(),
  read: wikiNames,
  write: wikiNames,
  metrics: z.boolean(),
});
type TokenFile = z.infer<typeof fileSchema>;

/** What a token allows. Writing includes reading. */
export type Rights = Pick<TokenFile, "read" | "write" | "metrics">;

export interface TokenInfo extends Rights {
  name: string;
  createdAt: string;
}

/**
 * A server's named tokens, a file for each. So no two changes can undo each other, and a container that has the folder
 * mounted sees every one of them.
 */
export class TokenFolder {
  readonly #folder: string;

  constructor(folder: string) {
    // As from a variable that is not set. It must not stand for the working folder.
    if (folder === "") throw new DreamwikiError("--tokens or DREAMWIKI_TOKENS is empty; give the folder of tokens");
    this.#folder = path.resolve(folder);
  }

  /** Returns the token itself, which is not kept. */
  add(name: string, { read, write, metrics }: Rights): string {
    for (const given of [name, ...read, ...write]) assertName(given);
    if (fs.existsSync(this.#folder)) this.#assertIsFolder();
    const token = `dreamwiki_${name}_${randomBytes(32).toString("hex")}`;
    const content: TokenFile = {
      sha256: tokenHash(token),
      createdAt: new Date().toISOString(),
      read: [...new Set([...read, ...write])],
      write: [...new Set(write)],
      metrics,
    };
    fs.mkdirSync(this.#folder, { recursive: true });
    try {
      fs.writeFileSync(this.#fileOf(name), `${JSON.stringify(content, undefined, 2)}\n`, { flag: "wx", flush: true });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      throw new DreamwikiError(`a token is called ${name} already; revoke it, or choose another name`);
    }
    syncFolder(this.#folder);
    return token;
  }

  revoke(name: string): void {
    const names = this.#names();
    if (!names.includes(name))
      throw new DreamwikiError(`no token is called ${name}; ${this.#folder} has ${names.join(", ") || "none"}`);
    fs.rmSync(this.#fileOf(name));
    syncFolder(this.#folder);
  }

  /** Leaves out a file that cannot be used, and tells `onError` of it. */
  list(onError: (error: Error) => void): TokenInfo[] {
    return this.#names().flatMap((name) => {
      const file = this.#read(name, onError);
      if (!file) return [];
      const { createdAt, read, write, metrics } = file;
      return { name, createdAt, read, write, metrics };
    });
  }

  /** Reads the token's file at each request. One that cannot be used lets nobody in, and only `onError` learns why. */
  access(onError: (error: Error) => void): Access {
    return (token = "") => {
      const name = TOKEN.exec(token)?.[1] ?? "";
      const file = NAME.test(name) ? this.#read(name, onError) : undefined;
      if (!file || !hasHash(token, file.sha256)) return undefined;
      return {
        name,
        mayRead: (wiki) => file.read.includes(wiki) || file.write.includes(wiki),
        mayWrite: (wiki) => file.write.includes(wiki),
        maySeeMetrics: file.metrics,
      };
    };
  }

  #read(name: string, onError: (error: Error) => void): TokenFile | undefined {
    const file = this.#fileOf(name);
    try {
      return fileSchema.parse(JSON.parse(fs.readFileSync(file, "utf8").replace(/^\ufeff/, "")));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const problem = code ? `cannot be read (${code})` : "is damaged; revoke it and add it again";
      if (code !== "ENOENT") onError(new DreamwikiError(`the token ${name} is refused, because ${file} ${problem}`));
      return undefined;
    }
  }

  #names(): string[] {
    this.#assertIsFolder();
    const files = fs.readdirSync(this.#folder).filter((file) => file.endsWith(ENDING));
    return files
      .map((file) => path.basename(file, ENDING))
      .filter((name) => NAME.test(name))
      .sort();
  }

  #assertIsFolder(): void {
    if (fs.statSync(this.#folder, { throwIfNoEntry: false })?.isDirectory()) return;
    throw new DreamwikiError(`${this.#folder} is not a folder of tokens; "dreamwiki token add" makes one`);
  }

  #fileOf(name: string): string {
    return path.join(this.#folder, name + ENDING);
  }
}

function assertName(name: string): void {
  if (!NAME.test(name)) throw new DreamwikiError(`"${name.slice(0, 80)}" is not a name; use ${NAME_RULE}`);
}
