import {
  buildImports,
  cIncludes,
  dottedImports,
  goImports,
  javaScriptImports,
  pythonImports,
  rubyImports,
  rustImports,
  shellImports,
} from "./imports.js";
import type { CommentSyntax, Language } from "./language.js";

const SLASHES: CommentSyntax = { line: ["//"], block: [["/*", "*/"]] };
const HASH: CommentSyntax = { line: ["#"], block: [] };

const ANNOTATION = /@(?!interface\b)[\w.]+(?:\([^()]*(?:\([^()]*\)[^()]*){0,8}\))?[ \t]*$/my;
const MODIFIERS =
  "(?:(?:public|protected|internal|open|abstract|final|sealed|non-sealed|static|strictfp|partial|readonly|data|case|value|annotation|enum|inline|suspend) ){0,5}";
const CLASS = new RegExp(
  `${MODIFIERS}(?:class|@?interface|enum|record|struct|trait|object|protocol|actor|message|service) ([A-Z]\\w*)`,
  "y",
);
const KEYWORD_FUNCTION = new RegExp(`${MODIFIERS}(?:pub )?(?:fun|func|function|fn|def) ([A-Za-z]\\w*) ?[(<[]`, "y");

function endings(list: string): string[] {
  return list.split(" ");
}

export const LANGUAGES: Language[] = [
  {
    name: "c",
    extensions: endings(".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .ipp .tcc .inl .cu .cuh .m .mm .s .dts .dtsi"),
    comments: SLASHES,
    declarations: [
      ["type", /(?:typedef )?(?:struct|class|union|enum(?: class)?) (?:[A-Z_]+ )?(\w+)(?: final)?\s{0,8}(?:\{|:[^:])/y],
      ["type", /typedef (?:struct|union|enum)\s{0,8}\{[^{}]*\} ?(\w+);/y],
      ["type", /typedef [\w *]{1,100}[ *](\w+);/y],
      [
        "function",
        /(?!(?:static|typedef|return|else|using|namespace)\b)(?:[A-Za-z_][\w:<>,]*(?:[ \t*&]{1,8}\n?|\n)){1,6}(?!main\b|operator\b|__attribute)(?=\w*[a-z])([A-Za-z_]\w{0,100}) ?\((?!\*)/y,
      ],
    ],
    imports: cIncludes,
    inertPrefix: "#define",
    attribute: /template ?<[^\n;{]*>$|__attribute__ ?\(\(.*\)\)$|\[\[.*\]\]$|#pragma once|#ifndef \w+\n#define \w+$/my,
    allowsGap: true,
  },
  {
    name: "java",
    extensions: endings(".java .kt .kts .scala .groovy .gradle"),
    comments: SLASHES,
    declarations: [
      ["type", CLASS],
      ["function", KEYWORD_FUNCTION],
      ["module", /(?:package|module) ([\w.]+)/y],
    ],
    imports: dottedImports,
    attribute: ANNOTATION,
    allowsGap: true,
  },
  {
    name: "csharp",
    extensions: [".cs"],
    comments: SLASHES,
    declarations: [["type", CLASS]],
    attribute: /\[.*\]$/my,
    namespaceIndent: 4,
  },
  {
    name: "go",
    extensions: [".go"],
    comments: SLASHES,
    declarations: [
      ["function", /func ([A-Z]\w*)/y],
      ["type", /type (\w+)/y],
      ["module", /package (\w+)/y],
    ],
    imports: goImports,
  },
  {
    name: "rust",
    extensions: [".rs"],
    comments: SLASHES,
    declarations: [
      ["type", /(?:pub(?:\([\w ]+\))? )?(?:unsafe )?(?:auto )?(?:struct|enum|union|trait|type) (\w+)/y],
      ["function", /pub (?:(?:const|async|unsafe|extern|"\w+") ){0,4}fn (\w+)/y],
      ["module", /pub mod (\w+)/y],
    ],
    imports: rustImports,
    hasInnerComments: true,
    attribute: /#!?\[[^[\]]*(?:\[[^[\]]*\][^[\]]*){0,4}\]/y,
  },
  {
    name: "javascript",
    extensions: endings(".js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte"),
    comments: SLASHES,
    declarations: [
      [
        "type",
        /(?:export )?(?:default )?(?:declare )?(?:abstract |const )?(?:class|interface|enum|type) (?!extends\b)([\w$]+)/y,
      ],
      ["function", /export (?:default )?(?:declare )?(?:async )?function[ *]{1,3}([\w$]+)/y],
      ["function", /export const ([\w$]+)(?::[^=\n]{1,200}| )= (?:async )?(?:function\b|[(<]|[\w$]+ =>)/y],
      ["function", /(?:module\.)?exports\.([\w$]+) = (?:async )?(?:function\b|\()/y],
    ],
    imports: javaScriptImports,
    attribute: new RegExp(`${ANNOTATION.source}|["']use \\w+["']`, "my"),
  },
  {
    name: "c-like",
    extensions: endings(".swift .dart .php .d .zig .proto .thrift .sol .v .sv .glsl .qml"),
    comments: SLASHES,
    declarations: [
      ["type", CLASS],
      ["function", KEYWORD_FUNCTION],
    ],
    attribute: new RegExp(`${ANNOTATION.source}|<\\?php`, "my"),
  },
  {
    name: "python",
    extensions: endings(".py .pyi .pyw .pyx .bzl"),
    comments: HASH,
    declarations: [
      ["type", /class (\w+)/y],
      ["function", /(?:async )?def ([A-Za-z]\w*)/y],
    ],
    imports: pythonImports,
    attribute: ANNOTATION,
    hasDocstrings: true,
  },
  {
    name: "shell",
    extensions: endings(".sh .bash .zsh .ksh .fish"),
    comments: HASH,
    declarations: [
      ["function", /function ([A-Za-z][\w-]*)/y],
      ["function", /([A-Za-z][\w-]*) ?\(\)/y],
    ],
    imports: shellImports,
  },
  {
    name: "ruby",
    extensions: endings(".rb .rake .gemspec .cr"),
    comments: HASH,
    declarations: [
      ["type", /class (?:\w+::){0,8}([A-Z]\w*)/y],
      ["module", /module (?:\w+::){0,8}([A-Z]\w*)/y],
      ["function", /def ([a-z]\w*)/y],
    ],
    imports: rubyImports,
    namespaceIndent: 2,
  },
  {
    name: "hash-comments",
    extensions: endings(".pl .pm .r .jl .ex .exs .tcl .exp .awk .ps1 .nix .tf .mk .am .ac .m4 .cmake .dockerfile"),
    comments: HASH,
    declarations: [["function", /(?:sub|proc|function) ([A-Za-z][\w-]*)/y]],
    imports: buildImports,
  },
  {
    name: "dash-comments",
    extensions: endings(".sql .lua .hs .elm .ada .adb .ads .vhd .vhdl"),
    comments: {
      line: ["--"],
      block: [
        ["/*", "*/"],
        ["--[[", "]]"],
        ["{-", "-}"],
      ],
    },
    declarations: [
      ["type", /create (?:or replace )?(?:table|view|type) (?:if not exists )?(?:\w+\.)?(\w+)/iy],
      ["type", /(?:data|newtype) ([A-Z]\w*)/y],
      ["function", /(?:create (?:or replace )?)?(?:function|procedure) (?:\w+[.:])?(\w+)/iy],
      ["module", /(?:module|package) (?!body\b)([\w.]+)/y],
    ],
  },
  { name: "lisp", extensions: endings(".lisp .el .clj .cljs .scm .rkt .asm"), comments: { line: [";"], block: [] } },
  { name: "erlang", extensions: endings(".erl .hrl"), comments: { line: ["%"], block: [] } },
  { name: "fortran", extensions: endings(".f .for .f90 .f95 .f03 .f08"), comments: { line: ["!"], block: [] } },
  { name: "ml", extensions: endings(".ml .mli .sml .pas .fs"), comments: { line: ["//"], block: [["(*", "*)"]] } },
];
