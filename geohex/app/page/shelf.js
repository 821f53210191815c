// The list of atlases, and what can be done to one without opening it.
import { button, field, form, hint, row } from "./forms.js";
import { element, fill } from "./map/dom.js";
import { addressOf, ask, routesOf, runJob, upload } from "./server.js";

/** @param {number} seconds */
const dayOf = (seconds) => new Date(seconds * 1000).toLocaleDateString("en-GB", { day: "numeric", month: "long", year: "numeric" });

/** @param {string} title @param {(title: string) => Promise<unknown>} rename */
function askTitle(title, rename) {
  const dialog = element("dialog", { className: "card", onclose: () => dialog.remove() }, element("h2", {}, "Rename the atlas"));
  const actions = { Rename: (values) => rename(values.title).then(() => dialog.close()), Cancel: () => dialog.close() };
  dialog.append(form([field("Title", "title", { value: title, placeholder: "Named for you if empty" })], actions, "title"));
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector("input")?.select();
}

/** @param {any} atlas */
function facts({ file, kind, hex, year, parties, today, played, at, fault }) {
  const lines = fault
    ? [element("span", { className: "short" }, `Cannot be opened: ${fault}`)]
    : [
        [year, kind !== "Atlas" && kind, kind !== "Plan" && `hexes of ${hex}`].filter(Boolean).join(" · "),
        parties.length > 0 && [parties.join(", "), today].filter(Boolean).join(" · "),
        played ? `Last played ${dayOf(played)}` : `Last changed ${dayOf(at)}`,
      ];
  return [...lines, file].filter(Boolean).map((line) => element("small", {}, line));
}

/**
 * @param {{folder: string, atlases: any[], deleted: any[]}} first
 * @param {number} mostBytes
 * @param {HTMLElement} notice
 * @param {(work: Promise<unknown>) => Promise<unknown>} telling
 */
export function shelf(first, mostBytes, notice, telling) {
  const cards = element("section");
  /** @type {Promise<unknown>} */
  let pictures = Promise.resolve();

  /** Do something, list the atlases afresh, and say what was done. @param {Promise<unknown>} work @param {string} done */
  async function change(work, done, offersBack = false) {
    await work;
    const list = await ask("atlases");
    show(list);
    fill(notice, `${done} `, offersBack && getBack(list.deleted[0]));
  }

  const getBack = ({ box, title }) => button("Get it back", () => telling(change(ask("restore", { box }), `${title} is back.`)));

  const destroy = ({ box, title }) =>
    button("Remove for good", () => confirm(`Remove ${title} for good, with its play and its plans? This cannot be undone.`) && telling(change(ask("destroy", { box }), `${title} is gone.`)));

  /** One picture is fetched at a time, since it may have to be drawn first. @param {string} name */
  function picture(name) {
    const [blank, image] = [element("span", { className: "blank", "aria-hidden": true }, "⬡"), element("img", { alt: "" })];
    const fetched = async () => blank.isConnected && Object.assign(image, { src: `api/pictures/${name}` }).decode().then(() => blank.replaceWith(image));
    if (name) pictures = pictures.then(fetched).catch(() => {});
    return blank;
  }

  /** @param {any} atlas @param {any[]} all */
  function card(atlas, all) {
    const { file, title, kind, fault } = atlas;
    const path = routesOf(file);
    const rename = (words) => change(ask(`${path}/do/title`, { title: words }), `Renamed ${title}.`);
    const actions = row(
      kind === "Atlas" && button("Rename", () => askTitle(title, rename)),
      !fault && button("Copy", () => telling(runJob(`Copying ${title}`, `${path}/copy`, {}).then((made) => made && change(made, `Copied ${title}.`)))),
      !fault && element("a", { className: "plain", href: `api/${path}/download`, download: file }, "Download"),
      button("Delete", () => telling(change(ask(`${path}/delete`, {}), `Deleted ${title}.`, true))),
    );
    const within = (parent) => all.filter((each) => each.parent === parent).flatMap((each) => [each, ...within(each.file)]);
    const inner = within(file).map((each) => element("li", {}, element("a", { href: addressOf(each.file) }, each.title)));
    return element(
      "article",
      { className: "card atlas" },
      element("a", fault ? {} : { href: addressOf(file) }, picture(atlas.picture), element("strong", { dir: "auto" }, title)),
      ...facts(atlas),
      inner.length > 0 && element("details", {}, element("summary", {}, `Close-ups and plans (${inner.length})`), element("ul", {}, ...inner)),
      actions,
    );
  }

  /** @param {typeof first} list */
  function show({ folder, atlases, deleted }) {
    const gone = deleted.map((atlas) => element("p", {}, getBack(atlas), " ", destroy(atlas), " ", element("bdi", {}, atlas.title), element("small", {}, ` deleted ${dayOf(atlas.at)}`)));
    const kept = hint("They stay in the folder, under deleted, until you remove them for good.");
    fill(
      cards,
      element("h2", {}, "Your atlases"),
      element("p", { className: "hint" }, atlases.length ? "In " : "None yet. They will be kept in ", element("bdi", {}, folder)),
      element("div", { id: "atlases" }, ...atlases.filter(({ parent }) => !parent).map((atlas) => card(atlas, atlases))),
      gone.length > 0 && element("details", { id: "deleted" }, element("summary", {}, `Deleted (${gone.length})`), ...gone, kept),
    );
  }

  const chooser = element("input", { type: "file", accept: ".gpkg", hidden: true });
  chooser.onchange = () => {
    for (const file of chooser.files ?? []) {
      const work = upload(file, mostBytes).then((name) => ask("bring-in", { file: name }));
      telling(change(work, `Brought in ${file.name}.`));
    }
    chooser.value = "";
  };
  show(first);
  return { cards, bringIn: element("span", {}, button("Bring one in", () => chooser.click()), chooser) };
}
