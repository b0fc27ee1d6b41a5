precision mediump float;
