package io.laketender.core.storage;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where an object or a folder is. Spellings that differ only by {@code //}, {@code ./} or a
 * trailing slash are equal. Names are literal: nothing is percent-escaped.
 *
 * @param scheme in lower case; {@code file} for local disk
 * @param authority the bucket or host; empty for local disk
 * @param path the segments joined by {@code /}, with no slash at either end
 */
public record Location(String scheme, String authority, String path)
    implements Comparable<Location> {
  public static final String LOCAL_SCHEME = "file";

  private static final Pattern URI =
      Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+)://([^/]*)(.*)", Pattern.DOTALL);
  private static final Pattern SHORT_FILE_URI = Pattern.compile("(?i)^file:/(?!/)");
  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");

  // A login with a password, which may hold a slash; or any login where only a bucket can stand.
  private static final Pattern LOGIN =
      Pattern.compile(
          "(?is)(?<=://)(?:[^/:\\[]*:(?!\\d*/).*|(?<=(?:s3|s3a|s3n|gs|gcs|r2)://)(?:[^/]*:.*|[^/]*))@");
  private static final Pattern SECRET_QUERY =
      Pattern.compile(
          "(?is)\\?(?=(?:.*&)?[\\w-]*(?:secret|password|token|sig|credential|key)[\\w-]*=).*");

  public Location {
    scheme = scheme.toLowerCase(Locale.ROOT);
    path = normalize(path);
  }

  /** Reads a URI, or a local path that may start from the working directory or from {@code ~}. */
  public static Location parse(String text) {
    if (text.isBlank()) {
      throw new InvalidOptionException("the location is empty; give a path or a URI");
    }
    Matcher uri = URI.matcher(SHORT_FILE_URI.matcher(text).replaceFirst("file:///"));
    try {
      if (!uri.matches()) {
        return of(localPath(text));
      }
      requireNoSecret(uri.group(), uri.start(2));
      if (!uri.group(1).equalsIgnoreCase(LOCAL_SCHEME)) {
        return new Location(uri.group(1), uri.group(2), uri.group(3));
      }
      if (!uri.group(2).isEmpty() && !uri.group(2).equals("localhost")) {
        throw new InvalidOptionException(
            text + " names a host; write a local path as file:///path");
      }
      return of(
          Path.of(
              "/", URLDecoder.decode(uri.group(3).replace("+", "%2B"), StandardCharsets.UTF_8)));
    } catch (IllegalArgumentException e) {
      throw new InvalidOptionException(text + " is not a valid location: " + e.getMessage(), e);
    }
  }

  /** As {@link #parse}, but reads the percent-escapes of any URI, as Lance does. */
  public static Location parseEscaped(String text) {
    Location literal = parse(text);
    if (literal.isLocal()) {
      return literal;
    }
    String path =
        ESCAPES
            .matcher(literal.path)
            .replaceAll(
                escapes ->
                    Matcher.quoteReplacement(
                        URLDecoder.decode(escapes.group(), StandardCharsets.UTF_8)));
    return new Location(literal.scheme, literal.authority, path);
  }

  /** As for the operating system, {@code ..} after a symbolic link leads up from its target. */
  public static Location of(Path localPath) {
    Path absolute = localPath.toAbsolutePath();
    Path walked = absolute.getRoot();
    for (Path name : absolute) {
      walked =
          (name.toString().equals("..") ? behindLink(walked) : walked).resolve(name).normalize();
    }
    return new Location(LOCAL_SCHEME, "", walked.toString());
  }

  /**
   * Reads a local path, in which a shell may have left a leading {@code ~}, as after an {@code =}.
   */
  public static Path localPath(String text) {
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return Path.of(text.equals("~") || text.startsWith("~/") ? home + text.substring(1) : text);
  }

  /** The location {@code relativePath} below this one. Refuses a path that climbs out. */
  public Location resolve(String relativePath) {
    Location resolved =
        new Location(scheme, authority, path.isEmpty() ? relativePath : path + "/" + relativePath);
    if (!resolved.isWithin(this)) {
      throw new LaketenderException("the path '" + relativePath + "' leads outside " + this);
    }
    return resolved;
  }

  /** The folder that holds this location; a root is its own parent. */
  public Location parent() {
    return new Location(scheme, authority, path.substring(0, Math.max(0, path.lastIndexOf('/'))));
  }

  /** The last segment. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Whether this is {@code folder} or lies below it. */
  public boolean isWithin(Location folder) {
    int length = folder.path.length();
    return scheme.equals(folder.scheme)
        && authority.equals(folder.authority)
        && path.startsWith(folder.path)
        && (length == 0 || path.length() == length || path.charAt(length) == '/');
  }

  /** The path from {@code folder}, which must hold this location, down to it. */
  public String relativeTo(Location folder) {
    if (!isWithin(folder)) {
      throw new IllegalArgumentException(this + " is not within " + folder);
    }
    String rest = path.substring(folder.path.length());
    return rest.startsWith("/") ? rest.substring(1) : rest;
  }

  public boolean isLocal() {
    return scheme.equals(LOCAL_SCHEME);
  }

  @Override
  public int compareTo(Location other) {
    return toString().compareTo(other.toString());
  }

  /** A plain path for local disk, a URI otherwise; {@link #parse} reads it back. */
  @Override
  public String toString() {
    return isLocal() ? "/" + path : scheme + "://" + authority + "/" + path;
  }

  /** A location is printed in every report and error, and stored in plans. */
  private static void requireNoSecret(String uri, int authorityStart) {
    Matcher login =
        LOGIN.matcher(uri).region(authorityStart, uri.length()).useTransparentBounds(true);
    String shown =
        login.lookingAt()
            ? uri.substring(0, authorityStart) + "***@" + uri.substring(login.end())
            : uri;
    shown = SECRET_QUERY.matcher(shown).replaceFirst("?***");
    if (!shown.equals(uri)) {
      throw new InvalidOptionException(
          shown + " holds credentials; give them as storage options or environment variables");
    }
  }

  private static Path behindLink(Path path) {
    try {
      return Files.isSymbolicLink(path) ? path.toRealPath() : path;
    } catch (IOException e) {
      throw new LaketenderException(path + " is a link that leads nowhere; check the path", e);
    }
  }

  private static String normalize(String path) {
    if (isPlain(path)) {
      return path;
    }
    Deque<String> segments = new ArrayDeque<>();
    for (String segment : path.split("/", -1)) {
      if (segment.equals("..")) {
        segments.pollLast();
      } else if (!segment.isEmpty() && !segment.equals(".")) {
        segments.addLast(segment);
      }
    }
    return String.join("/", segments);
  }

  private static boolean isPlain(String path) {
    return !path.startsWith("/")
        && !path.startsWith(".")
        && !path.endsWith("/")
        && !path.contains("//")
        && !path.contains("/.");
  }
}
