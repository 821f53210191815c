// Buying and selling where the party is.
/** @import {Table} from "./table.js" */
import { form, hint, number, plain } from "./forms.js";
import { element } from "./map/dom.js";
import { Fault } from "./server.js";

const KINDS = { supply: "Food and fodder", mount: "Mounts", gear: "Gear", cargo: "Cargo" };
const count = (amount) => Math.floor(amount).toLocaleString("en");

/** @param {any} price With what the party `has`. */
function stall({ good, what, stock, has, pounds, is_wanted, buy_told, sell_told }) {
  const amount = (deal, price, most) => number(`${plain(deal)} at ${price}`, `${deal} ${good}`, null, { min: 0, max: Math.floor(most), step: 1, "aria-label": `${plain(deal)} ${good.replaceAll("_", " ")}` });
  const about = [is_wanted && "wanted here", stock && `${count(stock)} for sale`, has >= 1 && `they have ${count(has)}`, pounds && `${pounds} lb`];
  return element(
    "div",
    { className: "stall" },
    element("span", {}, plain(what), element("small", {}, about.filter(Boolean).join(" · "))),
    stock ? amount("buy", buy_told, stock) : element("span"),
    has >= 1 ? amount("sell", sell_told, has) : element("small", {}, `Sells at ${sell_told}`),
  );
}

/** @param {Table} table @param {any} party */
export async function market(table, { name, goods, supplies }) {
  const { place, pounds, most_pounds, prices: all } = await table.ask("prices", { party: name });
  const owned = { ...goods, food: supplies?.food, fodder: supplies?.fodder };
  const prices = all.map((price) => ({ ...price, has: owned[price.good] ?? 0 })).filter(({ stock, is_wanted, has }) => stock || is_wanted || has >= 1);
  function deal(values) {
    const orders = { buy: {}, sell: {} };
    for (const { good, stock, has } of prices) {
      for (const [side, most] of Object.entries({ buy: stock, sell: has })) {
        const amount = values[`${side} ${good}`];
        if (!amount) continue;
        if (!Number.isInteger(amount) || amount < 0 || amount > most) throw new Fault(`Give a whole number up to ${count(most)}.`, `${side} ${good}`);
        orders[side][good] = amount;
      }
    }
    if (!Object.keys({ ...orders.buy, ...orders.sell }).length) throw new Fault("Say how many to buy or sell.");
    return table.do("trade", { party: name, ...orders });
  }
  const parts = Object.entries(KINDS).flatMap(([kind, title]) => {
    const stalls = prices.filter((price) => price.kind === kind).map(stall);
    return stalls.length ? [element("h3", {}, title), ...stalls] : [];
  });
  const about = hint(`The market of ${place}. They carry ${count(pounds)} lb of goods, and could carry ${count(most_pounds)}.`);
  return [element("div", { id: "market" }, about, Object.assign(form(parts, { Deal: deal }), { className: "long" }))];
}
