for (const button of document.querySelectorAll(".copy > button")) {
  button.hidden = false;
  button.onclick = async () => {
    const text = button.previousElementSibling;
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(text);
      button.textContent = "Selected";
    }
  };
  button.onblur = () => { button.textContent = "Copy"; };
}
