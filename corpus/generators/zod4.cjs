// Prints a dump of tools whose schemas zod 4 makes.
"use strict";

const { z } = require("zod");

const address = z.object({ street: z.string(), country: z.string().length(2) }).meta({ id: "Address" });
const order = z.object({ billing: address, shipping: address.nullable().describe("If it differs") });
const comment = z.object({
  text: z.string(),
  get replies() {
    return z.array(comment);
  },
});

const tool = (name, description, schema, options) => ({
  name,
  description,
  inputSchema: z.toJSONSchema(schema, { io: "input", ...options }),
});

const tools = [
  tool("place_order", "One shape twice, under $defs.", order),
  tool("copy_order", "One shape twice, under definitions.", order, { target: "draft-7" }),
  tool("post_thread", "Recursion through the root.", comment),
  tool("store", "Any JSON value, by recursion.", z.object({ key: z.uuid(), value: z.json() })),
  tool(
    "set_priority",
    "Unions of constants.",
    z.object({
      level: z.union([z.literal("low").describe("Can wait"), z.literal("high").describe("Now")]),
      retries: z.union([z.literal(0), z.literal(1), z.literal(3)]).nullable(),
      mixed: z.literal(["auto", 0, false]).optional(),
    }),
  ),
  tool(
    "seek",
    "Bounds of 32, 53 and 64 bits.",
    z.object({
      block: z.uint32(),
      offset: z.int(),
      length: z.number().min(0).max(2 ** 64 - 1),
      ratio: z.float64(),
    }),
  ),
  tool(
    "define_field",
    "Parameters named like keywords.",
    z.strictObject({
      type: z.enum(["text", "object"]),
      properties: z.record(z.string(), z.string()).default({ type: "object", required: "no" }),
      required: z.boolean(),
      $defs: z.array(z.string()).optional(),
      const: z.unknown(),
      oneOf: z.looseObject({ items: z.number() }).optional(),
    }),
  ),
  tool(
    "invite",
    "Formats, which bring long patterns.",
    z.object({ email: z.email(), at: z.iso.datetime(), link: z.url().optional() }),
  ),
  tool(
    "draw",
    "A tuple with a rest, and a discriminated union.",
    z.object({
      shape: z.discriminatedUnion("kind", [
        z.object({ kind: z.literal("path"), through: z.tuple([z.string()], z.number()) }),
        z.object({ kind: z.literal("label"), text: z.string().min(1) }),
      ]),
    }),
  ),
];

console.log(JSON.stringify({ tools }));
