import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { capture, quotes } from "./reading.js";

it.each([
  ["<h2>Ebb <a href='#ebb'>¶</a></h2><p>One\n  <b>two</b> &amp; <code> x </code>", "## Ebb\n\nOne two & `x`\n"],
  ["<ul><li><p>One</p><li>Two</ul>", "- One\n\n- Two\n"],
  ["<table><tr><th>a<th>b<tr><td><p>1</p><td>2</table>", "a | b\n1 | 2\n"],
  ["<table><tr><td><h1>Layout</h1><p>One<p>Two</table>", "# Layout\n\nOne\n\nTwo\n"],
  ["<pre>\nif a:\n  <code>b</code>\n</pre>", "```\nif a:\n  b\n```\n"],
  ["<header>No<h1>Yes</h1></header><nav>No</nav><div class='a sidebar'>No</div><script>no</script>", "# Yes\n"],
  ["<div class='sidebar'>No<main>Yes</main></div><section id='navigation'>Too</section>", "Yes\n\nToo\n"],
  ["<p>Tides. <a href='#more'>More...</a>", "Tides.\n"],
  ["2<sup>8</sup>", "2^8\n"],
  ["<title>Moved</title><meta http-equiv='refresh' content='0;url=b.html'>", ""],
])("renders %j", async (html, text) => {
  expect((await capture("a.html", html)).text).toBe(text);
});

it("quotes prose, but not labels or navigation", async () => {
  const html = `<p>Call <code>tide</code> at noon.<ul><li><a href="b%20c.html#d">Go to the next page</a><li>Bring a coat.</ul>
    <div class="admonition"><p class="admonition-title">Mind the big gap</p><p>The quay is wet.</p></div>`;
  const page = await capture("a.html", html);
  expect(quotes(page)).toEqual(["Call tide at noon.", "item: Bring a coat.", "aside: The quay is wet."]);
  expect(page.links).toEqual([{ target: "b c.html", label: "Go to the next page" }]);
});

it.each([
  ["<title>Other</title><h1>Site</h1><main><h1>Tides</h1></main>", "Tides"],
  ["<title>Tides — Harbour docs</title>", "Tides"],
  ["<title>Tides | Harbour</title><h1>Harbour</h1><h2>Tides</h2>", "Tides"],
  ["<title>Harbour | Tides</title><h1>Tides</h1>", "Tides"],
  ["<p>Untitled", undefined],
])("finds the title of %j", async (html, title) => {
  expect((await capture("a.html", html)).title).toBe(title);
});

it("honours a declared charset", async () => {
  expect((await capture("a.html", iconv.encode('<meta charset="koi8-r">да', "koi8-r"))).text).toBe("да\n");
});

it("loses no text under tags that are never closed", async () => {
  expect((await capture("a.html", "<div>a".repeat(20_000))).text.match(/a/g)).toHaveLength(20_000);
});
