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
      // Each change is kept at once, so that a reload loses none. The check waits for a pause.
      // Only a change is sent, or a tab with an older text would undo another tab's edits.
      const finish = () => {
        if (!this.timer) return;
        this.timer = clearTimeout(this.timer);
        this.edit(this.editor.getValue());
      };
      this.editor.on("blur", finish);
      this.editor.on("change", () => {
        this.keep(this.editor.getValue());
        clearTimeout(this.timer);
        this.timer = setTimeout(finish, 500);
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
