import js from "@eslint/js";
import globals from "globals";
import tsconfig from "./tsconfig.json" with { type: "json" };

export default [
  // tsconfig.json's `exclude` lists the scripts that predate both linters. Add no file to it.
  { ignores: [".venv*/", "_build/", "build/", ...tsconfig.exclude] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
];
