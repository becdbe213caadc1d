package io.laketender.executor.internal.policy;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.Spelling;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A value of a YAML file, which knows its key and line. Scalars stay the text that was typed, so
 * that {@code 22:00} is no number and {@code no} no boolean until an option says so.
 */
record YamlValue(Path file, String key, int line, Node node) {
  static YamlValue read(Path file) {
    LoaderOptions loading = new LoaderOptions();
    loading.setMergeOnCompose(true);
    try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
      Node root = new Yaml(loading).compose(text);
      if (root == null) {
        throw new InvalidOptionException(file + " is empty; a policy needs targets");
      }
      return new YamlValue(file, "the policy", root.getStartMark().getLine() + 1, root);
    } catch (MarkedYAMLException e) {
      // Its own message quotes the line, which may hold a secret.
      throw new InvalidOptionException(
          "%s, line %d: this is not YAML: %s%s"
              .formatted(file, e.getProblemMark().getLine() + 1, e.getProblem(), hintFor(e)));
    } catch (NoSuchFileException e) {
      throw new InvalidOptionException("the policy file " + file + " does not exist", e);
    } catch (IOException | YAMLException e) {
      throw new InvalidOptionException(
          e.getCause() instanceof CharacterCodingException
              ? file + " is not UTF-8; save it as UTF-8"
              : "%s cannot be read: %s".formatted(file, e.getMessage()),
          e);
    }
  }

  private static String hintFor(MarkedYAMLException problem) {
    return String.valueOf(problem.getMessage()).contains("alias")
        ? "; put a glob that starts with * in quotes"
        : "";
  }

  boolean isMap() {
    return node instanceof MappingNode;
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw refusal(key + " takes a single value");
    }
    if (isEmpty()) {
      throw refusal(key + " has no value; give it one, or remove it");
    }
    return scalar.getValue();
  }

  /** A single value counts as a list of one. */
  List<YamlValue> items() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream()
          .map(item -> new YamlValue(file, key, item.getStartMark().getLine() + 1, item))
          .toList();
    }
    return isEmpty() ? List.of() : List.of(this);
  }

  /** In the file's order. */
  List<YamlValue> entries() {
    if (isEmpty()) {
      return List.of();
    }
    if (!(node instanceof MappingNode map)) {
      throw refusal(key + " takes keys with values, each as 'key: value'");
    }
    Map<String, YamlValue> entries = new LinkedHashMap<>();
    for (NodeTuple pair : map.getValue()) {
      int at = pair.getKeyNode().getStartMark().getLine() + 1;
      String name = new YamlValue(file, "a key", at, pair.getKeyNode()).text();
      YamlValue entry = new YamlValue(file, name, at, pair.getValueNode());
      if (entries.put(name, entry) != null) {
        throw entry.refusal(name + " is given twice");
      }
    }
    return List.copyOf(entries.values());
  }

  InvalidOptionException refusal(String problem) {
    return new InvalidOptionException("%s, line %d: %s".formatted(file, line, problem));
  }

  InvalidOptionException unknownAmong(Collection<String> known) {
    return refusal(
        "the key %s is unknown here; the nearest known key is %s"
            .formatted(key, Spelling.nearest(key, known)));
  }

  private boolean isEmpty() {
    return node instanceof ScalarNode scalar && scalar.getValue().isEmpty();
  }
}
