import type { VersionRecord } from "../../wiki/store/version-table.js";
import { type Frame, liveAddresses } from "../reader/addresses.js";
import { currentSite, loadSite, type Site, siteOfNotes } from "../reader/site.js";
import type { ServedWiki } from "../served-wiki.js";
import { WikiUnavailable } from "../unpublished.js";
import { OpenWiki } from "../wiki.js";

/** Makes the frames of one served wiki, whose addresses start at `root`. */
export class ReaderFrames {
  constructor(
    readonly served: ServedWiki,
    readonly root: string,
  ) {}

  /** Of the live version or, while there is none, of the notes. */
  async live(): Promise<Frame> {
    const wiki = await this.served.currentOrObstacle();
    return this.#around(
      wiki instanceof WikiUnavailable ? siteOfNotes(this.served.folder) : currentSite(wiki.contents()),
    );
  }

  /** Of the version that a wiki was opened at, as it was published. */
  pinned(wiki: OpenWiki): Frame {
    const contents = wiki.contents();
    const pinned = wiki.versions().find(({ version }) => version === contents.snapshot.version);
    return { ...this.#around(loadSite(contents, true), pinned?.version), pinned };
  }

  /** Opens a version for as long as `look` takes. It need not be live, nor need any other. */
  async at<Result>(version: number, look: (wiki: OpenWiki) => Result | Promise<Result>): Promise<Result> {
    const wiki = new OpenWiki(this.served.folder, { version, recordsUse: false });
    try {
      return await look(wiki);
    } finally {
      await wiki.close();
    }
  }

  /** Looks into the newest version, which may await review. Gives nothing before the first. */
  async atNewest<Result>(look: (wiki: OpenWiki) => Result): Promise<Result | undefined> {
    const newest = await this.newest();
    if (!newest) return undefined;
    return newest.isPromoted ? look(await this.served.current()) : this.at(newest.version, look);
  }

  newest(): Promise<VersionRecord | undefined> {
    return this.served.inStore((store) => store.versions.newest());
  }

  #around(site: Site, version?: number): Frame {
    return { site, addresses: liveAddresses(site, version), root: this.root };
  }
}
