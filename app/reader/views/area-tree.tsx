import { type Frame, pageHref } from "../addresses.js";
import type { SitePage } from "../site-page.js";
import { breakable } from "./breakable.js";

/** Every document carries the tree. Above this size it holds only the branches that lead to the current page. */
const MAX_PAGES_IN_WHOLE_TREE = 300;
const MAX_CHILDREN = 60;

interface Props {
  frame: Frame;
  current: SitePage | undefined;
}

export function AreaTree({ frame, current }: Props) {
  const trail = current ? [...frame.site.areasAbove(current), current] : [];
  return (
    <div class="tree">
      <Branches frame={frame} current={current} trail={trail} pages={frame.site.childrenOf()} />
    </div>
  );
}

function Branches({ pages, ...props }: Props & { trail: SitePage[]; pages: SitePage[] }) {
  const { root, addresses } = props.frame;
  const shown = pages.filter((page, position) => position < MAX_CHILDREN || props.trail.includes(page));
  return (
    <ul>
      {shown.map((page) => (
        <Branch {...props} page={page} />
      ))}
      {shown.length < pages.length && (
        <li>
          <a class="muted" href={root + addresses.view("pages")}>
            and {pages.length - shown.length} more
          </a>
        </li>
      )}
    </ul>
  );
}

function Branch({ page, ...props }: Props & { trail: SitePage[]; page: SitePage }) {
  const { frame, current, trail } = props;
  const children = frame.site.childrenOf(page);
  const isOpen = trail.includes(page);
  const link = (
    <a href={pageHref(frame, page.name)} aria-current={page === current ? "page" : undefined}>
      {breakable(frame.site.labelOf(page))}
    </a>
  );
  if (children.length === 0 || (!isOpen && frame.site.pages.length > MAX_PAGES_IN_WHOLE_TREE))
    return <li class={page.type}>{link}</li>;
  return (
    <li class={page.type}>
      {link}
      <details open={isOpen || (trail.length <= 1 && frame.site.childrenOf().length === 1)}>
        <summary aria-label={`Pages in ${page.title}`} />
        <Branches {...props} pages={children} />
      </details>
    </li>
  );
}
