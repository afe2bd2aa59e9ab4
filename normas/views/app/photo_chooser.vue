<template>
  <label class="photo-chooser" @dragover.prevent @drop.prevent="send($event.dataTransfer.files)">
    {{ label }}
    <input ref="input" type="file" accept="image/*" @change="send($event.target.files)" />
  </label>
</template>

<script>
module.exports = {
  methods: {
    async send([file]) {
      if (!file) return;
      const fits = file.size > 0 && file.size <= this.limit;
      this.choose({ name: file.name, size: file.size }, fits ? [await file.arrayBuffer()] : []);
      this.$refs.input.value = ""; // so that the same file can be chosen again
    },
  },
};
</script>
