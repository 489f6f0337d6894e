// Prints a dump of tools whose schemas zod 3 and zod-to-json-schema make.
"use strict";

const { z } = require("zod");
const { zodToJsonSchema } = require("zod-to-json-schema");

const address = z.object({ street: z.string(), country: z.string().length(2) });
const comment = z.object({ text: z.string(), replies: z.lazy(() => z.array(comment)) });
const filter = z.lazy(() =>
  z.union([
    z.object({ field: z.string(), equals: z.union([z.string(), z.number(), z.null()]) }),
    z.object({ and: z.array(filter).min(1) }),
    z.object({ not: filter }),
  ]),
);
const order = z.object({ billing: address, shipping: address.nullable().describe("If it differs") });

const tool = (name, description, schema, options) => ({
  name,
  description,
  inputSchema: zodToJsonSchema(schema, options),
});

const tools = [
  tool("place_order", "One shape twice, under definitions.", order, { definitions: { address } }),
  tool("copy_order", "One shape twice, as a pointer into properties.", order),
  tool("named_order", "A root that is only a reference.", order, "Order"),
  tool("openapi_order", "OpenAPI's nullable.", order, { target: "openApi3", $refStrategy: "none" }),
  tool("post_thread", "Recursion through the root.", comment),
  tool("find_rows", "Recursion through a union.", z.object({ where: filter }), {
    definitions: { filter },
  }),
  tool(
    "set_priority",
    "Unions of constants.",
    z.object({
      level: z.union([z.literal("low").describe("Can wait"), z.literal("high").describe("Now")]),
      retries: z.union([z.literal(0), z.literal(1), z.literal(3)]).nullable(),
      mixed: z.union([z.literal("auto"), z.literal(0), z.literal(false)]).optional(),
    }),
  ),
  tool(
    "seek",
    "Bounds of 64 bits, as doubles spell them.",
    z.object({
      offset: z.number().int().min(-(2 ** 63)).max(2 ** 63 - 1),
      length: z.number().int().nonnegative().max(2 ** 64 - 1),
      inode: z.bigint(),
    }),
  ),
  tool(
    "define_field",
    "Parameters named like keywords.",
    z.object({
      type: z.enum(["text", "object"]),
      properties: z.record(z.string()).default({ type: "object", required: "no" }),
      required: z.boolean(),
      definitions: z.array(z.string()).optional(),
      $ref: z.string().optional(),
      anyOf: z.object({ items: z.number() }).passthrough().optional(),
    }),
  ),
  tool(
    "draw",
    "A tuple, an intersection and a union at the root.",
    z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("dot"), at: z.tuple([z.number(), z.number()]) }),
      z.object({
        kind: z.literal("label"),
        style: z.object({ text: z.string() }).and(z.object({ size: z.number().positive() })),
      }),
    ]),
  ),
];

console.log(JSON.stringify({ tools }));
