// Drives the JavaScript SDKs with nothing but the environment that `tunic run` gives.
import assert from "node:assert/strict";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import Anthropic from "@anthropic-ai/sdk";
import { generateText, jsonSchema, streamText, tool } from "ai";
import OpenAI from "openai";

const prompt = process.env.PROMPT;
const messages = [{ role: "user", content: prompt }];
const schema = { type: "object", properties: { text: { type: "string" } } };

const openai = new OpenAI({ maxRetries: 0 });
const chat = (model, more) => ({ model, messages, ...more });
const chatTools = { tools: [{ type: "function", function: { name: "save", parameters: schema } }] };
for (const call of [(p) => openai.chat.completions.create(p), (p) => openai.chat.completions.stream(p).finalChatCompletion()]) {
  assert.equal((await call(chat("mock-text"))).choices[0].message.content, prompt);
  const [called] = (await call(chat("mock-tool", chatTools))).choices[0].message.tool_calls;
  assert.equal(JSON.parse(called.function.arguments).text, prompt);
  await assert.rejects(call(chat("mock-busy")), OpenAI.RateLimitError);
  await assert.rejects(call(chat("mock-broken")), /tunic provider/);
}
const input = (model, more) => ({ model, input: prompt, ...more });
for (const call of [(p) => openai.responses.create(p), (p) => openai.responses.stream(p).finalResponse()]) {
  assert.equal((await call(input("mock-text"))).output[0].content[0].text, prompt);
  const [called] = (await call(input("mock-tool", { tools: [{ type: "function", name: "save", parameters: schema }] }))).output;
  assert.equal(JSON.parse(called.arguments).text, prompt);
  const broken = await call(input("mock-broken")).then((response) => response.error, (error) => error);
  assert.match(broken.message, /tunic provider/);
}
assert.equal((await openai.completions.create({ model: "mock-text", prompt })).choices[0].text, prompt);
assert.equal((await openai.embeddings.create(input("mock-embedding"))).data[0].embedding.length, 8);
assert.ok((await openai.models.list()).data.some((model) => model.id === "mock-text"));
console.log("openai: ok");

const anthropic = new Anthropic({ maxRetries: 0 });
const message = (model, more) => ({ model, max_tokens: 1024, messages, ...more });
for (const call of [(p) => anthropic.messages.create(p), (p) => anthropic.messages.stream(p).finalMessage()]) {
  assert.equal((await call(message("mock-thinking"))).content[1].text, prompt);
  const [called] = (await call(message("mock-tool", { tools: [{ name: "save", input_schema: schema }] }))).content;
  assert.equal(called.input.text, prompt);
  await assert.rejects(call(message("mock-busy")), Anthropic.RateLimitError);
  await assert.rejects(call(message("mock-broken")), /tunic provider/);
}
assert.ok((await anthropic.messages.countTokens({ model: "mock-text", messages })).input_tokens > 0);
assert.ok((await anthropic.models.list()).data.some((model) => model.id === "mock-text"));
console.log("@anthropic-ai/sdk: ok");

const tunic = createOpenAICompatible({ name: "tunic", baseURL: process.env.OPENAI_BASE_URL, apiKey: process.env.OPENAI_API_KEY });
const tools = { save: tool({ inputSchema: jsonSchema(schema) }) };
for (const call of [generateText, streamText]) {
  assert.equal(await (await call({ model: tunic("mock-text"), prompt })).text, prompt);
  const [called] = await (await call({ model: tunic("mock-tool"), prompt, tools })).toolCalls;
  assert.equal(called.input.text, prompt);
}
console.log("ai: ok");
