// A config in another client's form, with what could not be carried over.

import { byId, counted, showMessage } from "./dom.js";
import { FindingList } from "./finding-list.js";
import { Output } from "./output.js";

export class ConversionCard {
  #output = new Output(byId("converted"), "the converted config");
  #losses;

  constructor(onChoose) {
    this.#losses = new FindingList(
      byId("conversion-findings"),
      "Remarks on the conversion",
      onChoose,
    );
  }

  /** Gives a sentence for a screen reader. */
  show(result) {
    const { file = null, findings = { items: [], total: 0 }, failure } = result?.conversion ?? {};
    const problem = failure && `This cannot be converted: ${failure}`;

    byId("conversion").hidden = !result?.kind || result.kind === "dump";
    showMessage(byId("conversion-failure"), problem);
    this.#losses.show(findings);
    this.#output.show(file);
    return file ? `Converted to ${file.path}, with ${counted(findings.total, "remark")}.` : problem;
  }
}
