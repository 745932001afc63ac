// Schemas that several answers share.
import { z } from "zod";

export const text = z.string().trim().min(1);
export const lines = z.array(z.int().positive()).min(1);
