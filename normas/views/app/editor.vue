<template>
  <div ref="box" class="rule-editor"></div>
</template>

<script>
module.exports = {
  mounted() {
    // Solara's assets include CodeMirror, so nothing comes from the internet.
    const home = "/_solara/cdn/codemirror@5.65.3";
    const styles = Object.assign(document.createElement("link"), {
      rel: "stylesheet",
      href: `${home}/lib/codemirror.css`,
    });
    requirejs.config({ paths: { codemirror: home } });
    styles.onload = () =>
      requirejs(["codemirror/lib/codemirror", "codemirror/addon/mode/simple"], this.start);
    document.head.appendChild(styles);
  },
  beforeDestroy() {
    clearTimeout(this.timer);
    window.removeEventListener("beforeunload", this.leaving, true);
  },
  watch: {
    marks() {
      this.mark();
    },
  },
  methods: {
    start(CodeMirror) {
      CodeMirror.defineSimpleMode("norms", {
        start: [
          { regex: /%.*/, token: "comment" },
          { regex: /"(?:[^\\"]|\\.)*"?|'(?:[^\\']|\\.)*'?/, token: "string" },
          { regex: /[a-z]\w*(?=\()/, sol: true, token: "keyword" },
          { regex: /[a-z]\w*/, token: null },
          { regex: /[A-Z_]\w*/, token: "variable-2" },
          { regex: /\d[\d.]*\d|\d/, token: "number" },
        ],
      });
      const options = { value: this.first_text, mode: "norms", lineNumbers: true, lineWrapping: true };
      // Tab moves on to the next control, as everywhere else on the page.
      const extraKeys = { Tab: false, "Shift-Tab": false };
      this.editor = CodeMirror(this.$refs.box, { ...options, extraKeys, screenReaderLabel: "Rule file" });
      // Only a change is sent, or a tab with an older text would undo another tab's edits.
      let sent = this.editor.getValue();
      const send = () => {
        clearTimeout(this.timer);
        if (this.editor.getValue() === sent) return false;
        sent = this.editor.getValue();
        this.edit(sent);
        return true;
      };
      // Solara closes its connection at this event, so this comes first and keeps it from Solara.
      this.leaving = (event) => {
        if (!send()) return;
        event.preventDefault();
        event.stopImmediatePropagation();
      };
      window.addEventListener("beforeunload", this.leaving, true);
      this.editor.on("blur", send);
      this.editor.on("change", () => {
        clearTimeout(this.timer);
        this.timer = setTimeout(send, 500);
      });
      // An editor that was made while its page was hidden has measured nothing.
      new ResizeObserver(() => this.editor.refresh()).observe(this.$refs.box);
      this.mark();
    },
    mark() {
      if (!this.editor) return;
      (this.shown || []).forEach((widget) => widget.clear());
      this.shown = this.marks.map(({ line, kind, message }) => {
        const note = document.createElement("div");
        note.className = `mark ${kind}`;
        note.dataset.line = line;
        note.textContent = `Line ${line}: ${message}`;
        return this.editor.addLineWidget(Math.min(line, this.editor.lineCount()) - 1, note);
      });
    },
  },
};
</script>
