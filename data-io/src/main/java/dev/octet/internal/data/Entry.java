package dev.octet.internal.data;

import java.nio.file.Path;
import java.util.List;

/**
 * One value for each input: a file, a set of files, or a line of text.
 *
 * @param name what a labels file would call it
 * @param listed whether it is one of a folder's or a text's many, and so one sample where it can be
 */
public record Entry(String name, List<Path> files, List<Column> columns, boolean listed) {}
