<template>
  <span></span>
</template>

<script>
// A window's name outlasts a reload, and a new tab has none.
module.exports = {
  mounted() {
    window.name = window.name || "normas-" + Math.random().toString(36).slice(2);
    this.named(window.name);
  },
};
</script>
