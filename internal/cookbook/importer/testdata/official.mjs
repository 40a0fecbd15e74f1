// Reads a JSON list of Cooklang sources, and prints what the official parser makes of each.
import { readFileSync } from "node:fs";
import { Parser } from "@cooklang/cooklang";

const ends = (value) => (value?.type === "range" ? [value.value.start, value.value.end] : [value?.value, value?.value]);

const parses = JSON.parse(readFileSync(0, "utf8")).map((source) => {
  const { recipe, metadata, report } = new Parser().parse(source);
  return {
    title: metadata.title,
    report,
    ingredients: recipe.ingredients.map(({ name, quantity }) => {
      const [min, max] = ends(quantity?.value).map((number) => number?.value ?? 0);
      return { name, unit: quantity?.unit ?? "", min, max };
    }),
    steps: recipe.sections.flatMap((section) => section.content).filter((content) => content.type === "step").length,
    others: recipe.cookware.length + recipe.timers.length,
  };
});
console.log(JSON.stringify(parses));
