/** The language of the few words that code, rather than a source, puts on a page. */
export type Language = "en" | "zh";

/** The lists into which an archive's topics fall, in their order on the front page. */
export const TOPIC_GROUPS = ["names", "matters", "people"] as const;
export type TopicGroup = (typeof TOPIC_GROUPS)[number];

export interface Phrasebook {
  /** Between a label and what it introduces. */
  colon: string;
  related: string;
  details: string;
  elsewhere: string;
  code: {
    types: string;
    entryPoints: string;
    parts: string;
    files: string;
    moreFiles: string;
    dependsOn: string;
    usedBy: string;
    examples: string;
    tests: string;
    manual: string;
    building: string;
    dependencies: string;
    arrows: string;
    largest: string;
    topLevel(project: string): string;
    isIn(place: string): string;
    defines(names: string[]): string;
    moreIn(links: string[]): string;
  };

  contradictions: string;
  areas: string;
  topics: string;
  mainTopics: string;
  mostUsed: string;
  askedTopics: string;
  whatSourcesSay: string;
  examples: string;
  closestWording: string;
  possiblyRelated: string;
  found: string;
  noMatch: string;
  unreadable: string;
  notWritten: string;
  nothingToQuote: string;
  noSubjectMatches: string;
  askedFor(sources: number): string;
  foundIn(found: number, documents: number): string;
  note: string;
  notes: string;
  notesAdvice: string;
  repeatedNotes: string;
  unverified: string;
  preference: string;
  verified: string;
  sources: string;
  keySources: string;
  topLevel: string;
  otherSources: string;
  goingFurther: string;
  fullIndex: string;
  partOf(link: string): string;
  lines(start: number, end: number): string;
  groups: Record<TopicGroup, { title: string; description: string }>;
  history: string;
  latest: string;
  wrote: string;
  date: string;
  discussed: string;
  tables: string;
  documents: string;
  listedOn(day: string): string;
  /** The years of the first and the last day. */
  onRecord(first: string | undefined, last: string | undefined): string;
  documentsIn(folder: string): string;
  everyOfKind(columns: string): string;
  latestOfKind(columns: string): string;
  byOneSource(definition: string): string;
  from(title: string): string;
  /** Between the items of a list. */
  comma: string;
  sourcesIn(folder: string): string;
  remainder: string;
  cluster: string;
  including(names: string[]): string;
  wikiSummary(sources: number): string;
  agentAdvice: string;
  writtenPages: string;
  otherText: string;
  document: string;
  name: string;
  notFound: string;
  notRead: string;
  everyDocument: string;
  rows: string;
  groupedBy(column: string): string;
  tableSummary(rows: number, columns: string): string;
  filledCells(column: string, filled: number): string;
  matchedRows(rows: number): string;
  unreadRows(rows: number): string;
  awaitsReview(reasons: string): string;
  lostClaims(claims: number): string;
  changedClaims(claims: number): string;
  changedRows(rows: number): string;
  sourceChanged: string;
  newSources(sources: number): string;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** From a hundred up, to two figures: a front page should not change with every file that is added. */
function rounded(count: number): number {
  return count < 100 ? count : Number(count.toPrecision(2));
}

function years(first = "", last = ""): string {
  return [...new Set([first, last].map((day) => day.slice(0, 4)))].join("–");
}

export const PHRASEBOOKS: Record<Language, Phrasebook> = {
  en: {
    colon: ": ",
    related: "Related",
    details: "Details",
    elsewhere: "In other sources",
    code: {
      types: "Main types",
      entryPoints: "Entry points and main functions",
      parts: "Parts",
      files: "Files",
      moreFiles: "And smaller ones.",
      dependsOn: "Depends on",
      usedBy: "Used by",
      examples: "In use",
      tests: "Tests",
      manual: "In the manual",
      building: "Building and testing",
      dependencies: "How the parts fit",
      largest: "Main components",
      arrows: "An arrow leads from each of the largest components to those among them that it uses most.",
      topLevel: (project) => `${project} (top level)`,
      isIn: (place) => `The code is in ${place}.`,
      defines: (names) => (names.length > 0 ? `Defines ${names.join(", ")}.` : ""),
      moreIn: (links) => `Other files of ${links.join(", ")}`,
    },
    contradictions: "Where sources disagree",
    writtenPages: "Pages",
    otherText: "other text",
    document: "Document",
    name: "Name",
    notFound: "Not found",
    notRead: "Not read yet",
    everyDocument: "Every document",
    rows: "Rows",
    groupedBy: (column) => `By ${column}`,
    tableSummary: (rows, columns) => `${counted(rows, "row")}: ${columns}.`,
    filledCells: (column, filled) => `${column} (found in ${filled})`,
    matchedRows: (rows) =>
      `Cells marked ≈, in ${counted(rows, "row")} that no agent has read, were matched by their words alone: read each quote before relying on it.`,
    unreadRows: (rows) => `Not read yet: ${counted(rows, "row")}.`,
    awaitsReview: (reasons) => `Awaiting review: ${reasons}.`,
    lostClaims: (claims) => `the evidence is gone for ${counted(claims, "statement")}, now left out`,
    changedClaims: (claims) => `the sources have changed around ${counted(claims, "statement")}`,
    changedRows: (rows) => `the sources of ${counted(rows, "row")} have changed`,
    sourceChanged: "Changed since it was read",
    newSources: (sources) => `${counted(sources, "new source")} may bear on it`,
    areas: "Areas",
    topics: "Topics",
    mainTopics: "Main topics",
    mostUsed: "Most used",
    askedTopics: "What was asked for",
    whatSourcesSay: "What the sources say",
    examples: "Examples",
    closestWording: "Closest wording",
    possiblyRelated: "Possibly related",
    found: "Found",
    noMatch: "No match",
    unreadable: "Unreadable, in whole or in part",
    notWritten: "its page could not be written",
    nothingToQuote: "It has no prose to quote.",
    noSubjectMatches: "Nothing here matches the instructions.",
    askedFor: (sources) => `A subject of the instructions, with passages in ${counted(sources, "source")}.`,
    foundIn: (found, documents) =>
      `Found in ${found} of ${counted(documents, "document")}. No match is not proof of absence: a document may say it in other words. Read each quote before relying on it.`,
    note: "note",
    notes: "Noted by agents",
    notesAdvice: "What agents recorded while working. A note is only its author's word until it is marked as verified.",
    repeatedNotes: "Repeated",
    unverified: "Unverified",
    preference: "Preference",
    verified: "Verified",
    sources: "Sources",
    keySources: "Key sources",
    topLevel: "Top-level files",
    otherSources: "Other sources",
    goingFurther: "Going further",
    fullIndex: "every area, and more topics",
    partOf: (link) => `Part of ${link}`,
    lines: (start, end) => (start === end ? `line ${start}` : `lines ${start}–${end}`),
    groups: {
      names: { title: "Products, groups and other names", description: "The things that the records call by name." },
      matters: { title: "Matters", description: "What has come up again and again." },
      people: { title: "People", description: "Those who write, speak or attend most often." },
    },
    history: "History, latest first",
    latest: "Latest",
    wrote: "Their latest documents",
    date: "Date",
    discussed: "Most discussed",
    tables: "Documents by kind",
    documents: "Documents",
    listedOn: (day) => `Listed on ${day}`,
    onRecord: (first, last) => (first ? `Entries from ${years(first, last)}.` : ""),
    documentsIn: (folder) => `Documents in ${folder}`,
    everyOfKind: (columns) => `Every one, newest first: ${columns}.`,
    latestOfKind: (columns) => `The latest ones, newest first: ${columns}. Search finds the older ones.`,
    byOneSource: (definition) => `In one source, ${definition}`,
    from: (title) => `From ${title}`,
    comma: ", ",
    sourcesIn: (folder) => `The sources in ${folder}/.`,
    remainder: "The sources that lie in no other area.",
    cluster: "Sources that have much of their vocabulary in common.",
    including: (names) => `Includes ${names.join("; ")}.`,
    wikiSummary: (sources) =>
      `A map of ${sources < 100 ? "" : "about "}${counted(rounded(sources), "source")}. Each statement cites the lines it comes from, and search covers what the pages leave out.`,
    agentAdvice:
      'Use the dreamwiki tools, or the commands of the same names: "read" opens a page by name, one section as NAME#HEADING, or the cited lines of a source. "search" takes a whole question, and of a long page returns only the sections or rows that match.',
  },
  zh: {
    colon: "：",
    related: "相关主题",
    details: "详情",
    elsewhere: "其他来源的说明",
    code: {
      types: "主要类型",
      entryPoints: "入口与主要函数",
      parts: "组成部分",
      files: "文件",
      moreFiles: "另有一些较小的文件。",
      dependsOn: "依赖",
      usedBy: "使用方",
      examples: "用法",
      tests: "测试",
      manual: "相关文档",
      building: "构建与测试",
      dependencies: "各部分的关系",
      largest: "主要组件",
      arrows: "箭头从每个主要组件指向它最常使用的主要组件。",
      topLevel: (project) => `${project}（顶层）`,
      isIn: (place) => `代码位于 ${place}。`,
      defines: (names) => (names.length > 0 ? `定义了 ${names.join("、")}。` : ""),
      moreIn: (links) => `${links.join("、")} 中的其他文件`,
    },
    contradictions: "来源之间的分歧",
    writtenPages: "页面",
    otherText: "另一稿",
    document: "文档",
    name: "名称",
    notFound: "未找到",
    notRead: "尚未阅读",
    everyDocument: "全部文档",
    rows: "行数",
    groupedBy: (column) => `按${column}分组`,
    tableSummary: (rows, columns) => `共 ${rows} 行：${columns}。`,
    filledCells: (column, filled) => `${column}（${filled} 行有内容）`,
    matchedRows: (rows) => `有 ${rows} 行未经智能体阅读，其中标有 ≈ 的单元格仅按字词匹配：采用前请阅读每条引文。`,
    unreadRows: (rows) => `有 ${rows} 行尚未阅读。`,
    awaitsReview: (reasons) => `等待复核：${reasons}。`,
    lostClaims: (claims) => `${claims} 条陈述的依据已不存在，现已略去`,
    changedClaims: (claims) => `${claims} 条陈述所引内容的上下文已改变`,
    changedRows: (rows) => `${rows} 行的来源已改变`,
    sourceChanged: "阅读后已改变",
    newSources: (sources) => `${sources} 个新来源可能与本页有关`,
    areas: "分区",
    topics: "主题",
    mostUsed: "最常用",
    askedTopics: "指定的主题",
    whatSourcesSay: "来源的说法",
    examples: "示例",
    closestWording: "最接近的表述",
    possiblyRelated: "可能相关",
    found: "已找到",
    noMatch: "未匹配",
    unreadable: "全部或部分无法读取",
    notWritten: "未能写出其页面",
    nothingToQuote: "没有可引用的正文。",
    noSubjectMatches: "此文档没有与指令匹配的内容。",
    askedFor: (sources) => `指令中的主题，在 ${sources} 个来源中有相关段落。`,
    foundIn: (found, documents) =>
      `在 ${documents} 份文档中的 ${found} 份里找到。未匹配并不证明不存在：文档可能用了别的说法。采用前请阅读每条引文。`,
    note: "笔记",
    notes: "智能体的笔记",
    notesAdvice: "智能体工作时记下的内容。未标为已核实的笔记只是作者的一面之词。",
    repeatedNotes: "重复",
    unverified: "未核实",
    preference: "偏好",
    verified: "已核实",
    mainTopics: "主要主题",
    sources: "来源",
    keySources: "主要来源",
    topLevel: "顶层文件",
    otherSources: "其他来源",
    goingFurther: "更多",
    fullIndex: "全部分区和更多主题",
    partOf: (link) => `属于 ${link}`,
    lines: (start, end) => (start === end ? `第 ${start} 行` : `第 ${start}–${end} 行`),
    groups: {
      names: { title: "产品、团队与客户", description: "记录中提到名称的事物。" },
      matters: { title: "事项", description: "反复讨论的事情。" },
      people: { title: "人员", description: "记录中撰写和发言最多的人。" },
    },
    history: "历史（最新在前）",
    latest: "最近",
    wrote: "最近撰写的文档",
    date: "日期",
    discussed: "主要议题",
    tables: "按类别列出的文档",
    documents: "文档",
    listedOn: (day) => `${day} 的名单`,
    onRecord: (first, last) => (first ? `${years(first, last)} 年的记录。` : ""),
    documentsIn: (folder) => `${folder} 中的文档`,
    everyOfKind: (columns) => `全部文档，最新在前：${columns}。`,
    latestOfKind: (columns) => `最近的文档，最新在前：${columns}。更早的文档可以通过搜索找到。`,
    byOneSource: (definition) => `在其中一个来源中，${definition}`,
    from: (title) => `来自《${title}》`,
    comma: "、",
    sourcesIn: (folder) => `${folder}/ 中的来源。`,
    remainder: "不属于其他分区的来源。",
    cluster: "用词相近的来源。",
    including: (names) => `包括${names.join("、")}。`,
    wikiSummary: (sources) =>
      `本 wiki 概括了${sources < 100 ? "" : "约"} ${rounded(sources)} 个来源。每条陈述都注明出处，页面未收录的内容可以通过搜索找到。`,
    agentAdvice:
      '请使用 dreamwiki 的工具或同名命令："read" 按名称打开页面、以“名称#标题”打开一节，或查看来源中被引用的行。"search" 接受完整的问题，对长页面只返回相符的小节或表格行。',
  },
};
