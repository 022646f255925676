import type { LintRule } from 'replwright/services';
import { argumentTypes } from './rules/argument-types.js';
import { bindingVector } from './rules/binding-vector.js';
import { callbackArity } from './rules/callback-arity.js';
import { calledHandler } from './rules/called-handler.js';
import { caseElse, caseQuotedTest, caseSymbolTest } from './rules/case-tests.js';
import { componentArity } from './rules/component-arity.js';
import { conflictingRefer } from './rules/conflicting-refer.js';
import { constantComparison } from './rules/constant-comparison.js';
import { constantCondition } from './rules/constant-condition.js';
import { cyclicRequire } from './rules/cyclic-require.js';
import { definitionShape } from './rules/definition-shape.js';
import { destructuring } from './rules/destructuring.js';
import { duplicateCaseTest } from './rules/duplicate-case-test.js';
import { duplicateFieldName, duplicateKeyArgs, repeatedSet, shadowedFnParam } from './rules/duplicates.js';
import { endlessLoop, endlessRecursion } from './rules/endless-loop.js';
import { escapingLazySeq } from './rules/escaping-lazy-seq.js';
import { eventHandler } from './rules/event-handler.js';
import { extraParentheses } from './rules/extra-parentheses.js';
import { format } from './rules/format.js';
import { functionAsValue } from './rules/function-as-value.js';
import { halfRenamed } from './rules/half-renamed.js';
import { hostArguments } from './rules/host-arguments.js';
import { identicalBranches } from './rules/identical-branches.js';
import { inlineDef } from './rules/inline-def.js';
import { invalidArity } from './rules/invalid-arity.js';
import { isMessageNotString } from './rules/is-message-not-string.js';
import { javaArgument } from './rules/java-argument.js';
import { javaClass } from './rules/java-class.js';
import { javaMember } from './rules/java-member.js';
import { javaMethodBody } from './rules/java-method-body.js';
import { unusedPrivateVar, unusedReferredVar } from './rules/left-unused.js';
import { lostAccumulator } from './rules/lost-accumulator.js';
import { macroAsValue } from './rules/macro-as-value.js';
import { methodArity } from './rules/method-arity.js';
import { misindented } from './rules/misindented.js';
import { misplacedDocstring } from './rules/misplaced-docstring.js';
import { missingApply } from './rules/missing-apply.js';
import { missingDeref } from './rules/missing-deref.js';
import { missingKey } from './rules/missing-key.js';
import { missingModule } from './rules/missing-module.js';
import { missingNamespace } from './rules/missing-namespace.js';
import { loopWithoutRecur, missingBodyInWhen, missingClauseInTry } from './rules/missing-parts.js';
import { missingProtocolMethod } from './rules/missing-protocol-method.js';
import { missingRequire } from './rules/missing-require.js';
import { missingTestAssertion } from './rules/missing-test-assertion.js';
import { misspeltKeyword } from './rules/misspelt-keyword.js';
import { misspeltName } from './rules/misspelt-name.js';
import { mistakenArguments } from './rules/mistaken-arguments.js';
import { namespaceName } from './rules/namespace-name.js';
import { notAFunction } from './rules/not-a-function.js';
import { notDynamic } from './rules/not-dynamic.js';
import { nsClauses, scriptReferAll } from './rules/ns-clauses.js';
import { otherPlatform } from './rules/other-platform.js';
import { parkingOutsideGo } from './rules/parking-outside-go.js';
import { pathAsKey } from './rules/path-as-key.js';
import { privateCall } from './rules/private-call.js';
import { protocolShape } from './rules/protocol-shape.js';
import { recordConstructor } from './rules/record-constructor.js';
import { redefinedVar } from './rules/redefined-var.js';
import { repeatedTest } from './rules/repeated-test.js';
import { singleOperandComparison } from './rules/single-operand-comparison.js';
import { swappedArguments } from './rules/swapped-arguments.js';
import { macroTemplate, unquoteNotSyntaxQuoted } from './rules/templates.js';
import { testForms } from './rules/test-forms.js';
import { threadingStep } from './rules/threading-step.js';
import { tryClauses } from './rules/try-clauses.js';
import { unboundDestructuringDefault } from './rules/unbound-destructuring-default.js';
import { unexpectedRecur } from './rules/unexpected-recur.js';
import { unknownField } from './rules/unknown-field.js';
import { unknownKey } from './rules/unknown-key.js';
import { unpairedClause } from './rules/unpaired-clause.js';
import { unreachableCode } from './rules/unreachable-code.js';
import { unregisteredId } from './rules/unregistered-id.js';
import { unresolvedNamespace } from './rules/unresolved-namespace.js';
import { unresolvedProtocolMethod } from './rules/unresolved-protocol-method.js';
import { unresolvedSymbol } from './rules/unresolved-symbol.js';
import { unresolvedVar } from './rules/unresolved-var.js';
import { unusedBinding } from './rules/unused-binding.js';
import { unusedNamespace } from './rules/unused-namespace.js';
import { unusedValue } from './rules/unused-value.js';
import { usedBeforeDefinition } from './rules/used-before-definition.js';
import { wrongBranch } from './rules/wrong-branch.js';

/** Of two rules that look in the same way and report the same place, the earlier is told. */
export const RULES: LintRule[] = [
  bindingVector,
  destructuring,
  definitionShape,
  unpairedClause,
  tryClauses,
  nsClauses,
  scriptReferAll,
  unexpectedRecur,
  duplicateCaseTest,
  misplacedDocstring,
  unresolvedSymbol,
  unresolvedNamespace,
  unresolvedVar,
  usedBeforeDefinition,
  privateCall,
  invalidArity,
  otherPlatform,
  javaClass,
  javaMember,
  javaMethodBody,
  javaArgument,
  hostArguments,
  argumentTypes,
  mistakenArguments,
  wrongBranch,
  missingDeref,
  callbackArity,
  notAFunction,
  macroAsValue,
  format,
  recordConstructor,
  missingRequire,
  missingNamespace,
  namespaceName,
  missingModule,
  cyclicRequire,
  unresolvedProtocolMethod,
  missingProtocolMethod,
  missingTestAssertion,
  unusedValue,
  escapingLazySeq,
  constantCondition,
  singleOperandComparison,
  repeatedTest,
  identicalBranches,
  unreachableCode,
  caseQuotedTest,
  caseSymbolTest,
  caseElse,
  unboundDestructuringDefault,
  duplicateKeyArgs,
  repeatedSet,
  shadowedFnParam,
  duplicateFieldName,
  macroTemplate,
  unquoteNotSyntaxQuoted,
  missingBodyInWhen,
  missingClauseInTry,
  loopWithoutRecur,
  notDynamic,
  parkingOutsideGo,
  swappedArguments,
  missingApply,
  extraParentheses,
  threadingStep,
  functionAsValue,
  methodArity,
  isMessageNotString,
  calledHandler,
  constantComparison,
  lostAccumulator,
  endlessLoop,
  endlessRecursion,
  testForms,
  protocolShape,
  inlineDef,
  unusedBinding,
  missingKey,
  unknownKey,
  unknownField,
  pathAsKey,
  componentArity,
  unregisteredId,
  eventHandler,
  misspeltKeyword,
  misspeltName,
  halfRenamed,
  redefinedVar,
  conflictingRefer,
  unusedNamespace,
  unusedReferredVar,
  unusedPrivateVar,
  misindented,
];
