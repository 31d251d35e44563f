package io.penstock.spi.format;

/** A message's value that is part of a larger array, as one record of a file is. */
public interface ByteRange {
  byte[] array();

  int from();

  int length();
}
