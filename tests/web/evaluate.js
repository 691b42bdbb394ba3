// The other end of `node.py`: a line of JSON in, a line of JSON out.

import { createInterface } from "node:readline";
import { runInThisContext } from "node:vm";

for await (const line of createInterface({ input: process.stdin })) {
  const [names, source, values] = JSON.parse(line);
  try {
    const modules = await Promise.all(names.map((name) => import(`../../cutline/web/static/${name}`)));
    const value = runInThisContext(`(${source})`)(Object.assign({}, ...modules), ...values);
    console.log(JSON.stringify({ value }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.stack }));
  }
}
