// Bundles the report's page into the script and the style sheet that every report carries.
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const outdir = join(root, "dist/evaluation/report/page");

async function licencesOf(folder: string): Promise<string> {
  const paths = await readdir(join(root, folder), { recursive: true });
  const notices = paths.filter((path) => /^(?:licenses[/\\])?(?:LICENSE|NOTICE)/.test(path)).sort();
  const texts = await Promise.all(notices.map((path) => readFile(join(root, folder, path), "utf8")));
  return [`== ${folder.replace(/.*node_modules\//, "")} ==`, ...texts].join("\n\n");
}

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["src/evaluation/report/page/main.tsx", "src/evaluation/report/page/style.css"],
  outdir,
  bundle: true,
  minify: true,
  jsx: "automatic",
  jsxImportSource: "preact",
  target: "es2022",
  mainFields: ["module", "main"],
  legalComments: "none",
  metafile: true,
  write: false,
});

const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/.*node_modules\/[^/]+/) ?? []));
const licences = await Promise.all([...packages].sort().map(licencesOf));
await mkdir(outdir, { recursive: true });
await writeFile(join(outdir, "licences.txt"), licences.join("\n\n"));
for (const { path, contents } of outputFiles) await writeFile(path, contents);
