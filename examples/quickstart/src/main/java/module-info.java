module example {
  requires dev.octet;
}
