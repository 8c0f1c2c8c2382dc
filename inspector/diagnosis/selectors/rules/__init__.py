"""The rules, in the order in which they are tried. Each yields leads, which are believed only once run."""

from inspector.diagnosis.selectors.inquiry import Rule
from inspector.diagnosis.selectors.rules import (
    classes,
    comparisons,
    elsewhere,
    endings,
    in_json,
    later_steps,
    names,
    positions,
    slips,
    structure,
    trees,
    values,
)

RULES: tuple[Rule, ...] = (
    classes.unescaped_name,
    structure.prefixed_name,
    slips.invalid_selector,
    structure.absolute_path,
    values.escaped_text,
    endings.lazy_image,
    endings.image_in_noscript,
    trees.tree_difference,
    structure.missing_tbody,
    structure.name_case,
    structure.head_closed_early,
    structure.absolute_in_condition,
    structure.repeated_component,
    classes.class_equality,
    classes.class_substring,
    comparisons.inexact_comparison,
    slips.bare_name,
    positions.counted_from_zero,
    values.padded_value,
    endings.own_text,
    structure.markup_in_text,
    classes.space_between_classes,
    classes.class_as_tag,
    names.class_or_id,
    positions.counts_all_children,
    positions.position_per_parent,
    structure.not_a_child,
    endings.other_ending,
    endings.missing_attribute,
    values.relative_url,
    values.part_of_value,
    later_steps.strict_pattern,
    later_steps.json_in_script,
)
"""Rules whose cause can be seen on the page. It is reported even if a further fault cannot be mended."""

GUESSES: tuple[Rule, ...] = (
    names.regenerated_name,
    names.mistyped_name,
    names.other_tag,
    later_steps.other_json_path,
    in_json.key_in_json,
    names.shortened_name,
    names.absent_name,
    positions.no_such_position,
    structure.not_inside,
)
"""Rules that guess at what was meant. They count only if they lead to a fix."""

LAST_RESORTS: tuple[Rule, ...] = (elsewhere.value_elsewhere, in_json.value_in_json, elsewhere.value_in_source)
"""Rules that give up the selector, for when no change to it gives just what is wanted."""
