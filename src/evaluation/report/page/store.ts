// Reads what html.ts packed into the file.
import { EPISODES_PER_BLOCK, type Overview, type PackedEpisode } from "../data.js";

async function unpack<T>(id: string): Promise<T> {
  const binary = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export const loadOverview = (): Promise<Overview> => unpack("overview");

const blocks: Promise<PackedEpisode[]>[] = [];

export async function loadEpisode(episode: number): Promise<PackedEpisode> {
  const block = Math.floor(episode / EPISODES_PER_BLOCK);
  blocks[block] ??= unpack(`block-${block}`);
  return (await blocks[block])[episode % EPISODES_PER_BLOCK] as PackedEpisode;
}
