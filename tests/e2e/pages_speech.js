// A stand-in for speech and for sound, since headless Chromium has neither voices nor ears.

window.speech = { voices: [], queue: [], tones: [], starts: true, unlocked: 0 };

window.SpeechSynthesisUtterance = class {
  constructor(text) {
    this.text = text;
  }
};

const synthesis = Object.assign(new EventTarget(), {
  getVoices: () => window.speech.voices,
  speak(utterance) {
    if (utterance.text === "") return void window.speech.unlocked++;
    window.speech.queue.push(utterance);
    if (window.speech.starts) utterance.onstart();
  },
  // As Safari does, it reports what it cuts off as having ended.
  cancel: () => window.speech.finish(),
});
Object.defineProperty(window, "speechSynthesis", { value: synthesis });

window.speech.install = (voices) => {
  window.speech.voices = voices.map((voice) => ({ default: false, ...voice }));
  synthesis.dispatchEvent(new Event("voiceschanged"));
};

window.speech.finish = () => {
  for (const utterance of window.speech.queue.splice(0)) utterance.onend?.();
};

window.OscillatorNode = class extends OscillatorNode {
  start(when) {
    window.speech.tones.push(this.type);
    super.start(when);
  }
};
