// node ailments.mjs NAME: a program with one planted fault, or a healthy one.
import { argv } from "node:process";
import { setTimeout } from "node:timers/promises";

const batch = (size) => Array.from({ length: size }, (_, id) => ({ id }));
const kept = [];

if (argv[2] === "crowded") {
  for (let i = 0; i < 700; i++) kept[i % 55] = batch(20000);
} else {
  for (let i = 0; i < 60; i++) kept[0] = await setTimeout(25, batch(3000));
}
