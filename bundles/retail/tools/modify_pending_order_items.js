const MODIFY_ITEMS = 'modify_pending_order_items';

function violation(id, text) {
  return { id, text };
}

function readCall(args, results) {
  const fields = asObject(args);
  const orderId = asText(fields.order_id);
  const order = currentOrder(results, orderId);
  const oldIds = asIdList(fields.item_ids);
  const newIds = asIdList(fields.new_item_ids);
  const swaps = itemSwaps(results, order, oldIds, newIds);
  const methodId = asText(fields.payment_method_id);
  return { orderId, order, oldIds, newIds, swaps, methodId, difference: priceDifference(swaps) };
}

function identityViolations({ orderId }, userId, results) {
  if (!userId) {
    const text = 'Identify the user first with find_user_id_by_email or find_user_id_by_name_zip.';
    return [violation('user_not_identified', text)];
  }
  const ownerId = orderOwnerId(results, orderId);
  if (!ownerId || ownerId === userId) return [];
  const text = `This conversation serves ${userId} only, but order ${orderId} belongs to someone else.`;
  return [violation('other_users_order', text)];
}

function statusViolations({ orderId, order }, pending) {
  const earlier = earlierPendingToolsOnOrder(pending, orderId);
  const status = asText(order?.status);
  if (earlier.includes(MODIFY_ITEMS)) {
    const text = `This message already changes items of order ${orderId}. Put all its item changes in one call.`;
    return [violation('items_already_modified', text)];
  }
  if (status.startsWith('pending (item')) {
    const text = `The items of order ${orderId} have been changed before, and a second change is not allowed.`;
    return [violation('items_already_modified', text)];
  }
  if (earlier.includes('cancel_pending_order')) {
    const text = `Order ${orderId} must be pending, but an earlier call in this message cancels it.`;
    return [violation('order_not_pending', text)];
  }
  if (!order) {
    const text = `No result shows the status of order '${orderId}'. Call get_order_details (ids begin with '#').`;
    return [violation('order_not_checked', text)];
  }
  if (status === '' || status === 'pending') return [];
  return [violation('order_not_pending', `Order ${orderId} must be 'pending', but it is '${status}'.`)];
}

function listViolations({ orderId, order, oldIds, newIds }) {
  if (oldIds.length === 0 || oldIds.length !== newIds.length || [...oldIds, ...newIds].includes('')) {
    const text = 'item_ids and new_item_ids must be non-empty lists of ids of equal length, ' +
      `but they are [${oldIds.join(', ')}] and [${newIds.join(', ')}].`;
    return [violation('items_not_paired', text)];
  }
  const beyond = itemIdsBeyondOrder(order, oldIds);
  if (beyond.length === 0) return [];
  const text = `Order ${orderId} lacks these items, or holds fewer of them than listed: ${beyond.join(', ')}.`;
  return [violation('item_not_in_order', text)];
}

function isOutsideProduct({ newId, oldItem, oldProduct, newProductId }) {
  if (isObject(oldProduct?.variants)) return !entryById(oldProduct.variants, newId);
  const productId = asText(oldItem?.product_id);
  return productId !== '' && newProductId !== undefined && newProductId !== productId;
}

function swapViolations(swap) {
  const { oldId, newId, newVariant } = swap;
  if (oldId === newId) {
    const text = `Item ${oldId} is replaced by itself. Use another variant, or leave it out of both lists.`;
    return [violation('same_item', text)];
  }
  if (isOutsideProduct(swap)) {
    const text = `Item ${oldId} needs a replacement from its own product's variants, and ${newId} is not one.`;
    return [violation('not_variant_of_product', text)];
  }
  // An unseen variant passes: line 112 orders no look-up, and the tool itself refuses what is out of stock.
  if (newVariant?.available !== false) return [];
  return [violation('new_item_unavailable', `The replacement must be in stock, but ${newId} is unavailable.`)];
}

function itemViolations(call) {
  const listProblems = listViolations(call);
  return listProblems.length > 0 ? listProblems : call.swaps.flatMap(swapViolations);
}

function methodViolations({ methodId }, user) {
  if (methodId === '') {
    return [violation('payment_method_invalid', 'payment_method_id is missing. Ask the user which method to use.')];
  }
  if (!isObject(user?.payment_methods) || findPaymentMethod(user, methodId)) return [];
  const known = Object.keys(user.payment_methods).join(', ');
  const text = `The payment method must be one of the user's (${known}), but ${methodId} was proposed.`;
  return [violation('payment_method_invalid', text)];
}

// A refund from a call that has not run counts as nothing, as that call may fail.
function pendingCharge({ name, args }, results) {
  const { order, difference } = readCall(args, results);
  if (name === MODIFY_ITEMS) return Math.max(difference ?? 0, 0);
  if (name !== 'modify_pending_order_payment') return 0;
  return sumMoney(orderPayments(order).slice(0, 1).map((payment) => payment.amount)) ?? 0;
}

function earlierCharges(methodId, results, pending) {
  return pending
    .filter((other) => other.isEarlier && asText(asObject(other.args).payment_method_id) === methodId)
    .reduce((sum, other) => sum + pendingCharge(other, results), 0);
}

function giftCardViolations({ methodId, difference }, user, results, pending) {
  if (difference === undefined || difference <= 0) return [];
  if (!user && methodId.startsWith('gift_card')) {
    const text = `${methodId} would be charged ${difference.toFixed(2)}. Call get_user_details to see its balance.`;
    return [violation('gift_card_not_checked', text)];
  }
  const balance = giftCardBalance(user, methodId);
  if (balance === undefined) return [];
  const left = balance - earlierCharges(methodId, results, pending);
  if (sumMoney([difference, -left]) <= CENT) return [];
  const text = `The change costs ${difference.toFixed(2)}, but ${methodId} has only ${left.toFixed(2)} left ` +
    'after any earlier charges. Ask the user for another payment method.';
  return [violation('gift_card_insufficient', text)];
}

function describeOptions(item) {
  return Object.entries(asObject(item?.options)).map(([name, value]) => `${name}: ${asText(value)}`).join(', ');
}

function describeItem(item) {
  return `${asText(item?.name) || 'item'} (${describeOptions(item)})`;
}

function describeReplacement({ newId, newVariant }) {
  return newVariant ? describeOptions(newVariant) : `item ${newId}, whose options were not looked up`;
}

function swapFact({ swaps }) {
  const changes = swaps.map((swap) => `${describeItem(swap.oldItem)} becomes (${describeReplacement(swap)})`);
  return `This call makes these changes: ${changes.join('; ')}.`;
}

function keptItemsFact({ order, oldIds }) {
  if (!Array.isArray(order.items)) return '';
  const kept = objectsIn(order.items);
  for (const id of oldIds) {
    const index = kept.findIndex((item) => asText(item.item_id) === id);
    if (index >= 0) kept.splice(index, 1);
  }
  if (kept.length === 0) return 'This call changes every item in the order.';
  return `These items in the order stay as they are: ${kept.map(describeItem).join('; ')}.`;
}

function priceFact({ difference }) {
  if (difference === undefined) return '';
  if (difference === 0) return 'The change costs nothing and refunds nothing.';
  const amount = Math.abs(difference).toFixed(2);
  return difference > 0 ? `In total the user pays $${amount} more.` : `In total the user gets $${amount} back.`;
}

function methodFact({ order, methodId }, user) {
  const method = findPaymentMethod(user, methodId);
  const notes = [];
  if (method?.last_four) notes.push(`the ${asText(method.brand)} card ending in ${asText(method.last_four)}`);
  if (orderPayments(order).some((payment) => payment.payment_method_id === methodId)) {
    notes.push('the method that paid for this order');
  }
  return notes.length > 0 ? `${methodId} is ${notes.join(' and ')}.` : '';
}

function earlierCallsFact({ orderId }, pending) {
  const earlier = earlierPendingToolsOnOrder(pending, orderId);
  return earlier.length > 0 ? `Just before this call, the agent also runs ${earlier.join(', ')} on this order.` : '';
}

function derive(args, { results, pending }) {
  const call = readCall(args, results);
  const [userId] = identifiedUserIds(results);
  const ineligible = [...identityViolations(call, userId, results), ...statusViolations(call, pending)];
  if (ineligible.length > 0) return { facts: [], violations: ineligible };

  const user = currentUser(results, userId);
  const itemProblems = itemViolations(call);
  // The amount owed means something only once the items are valid.
  const fundProblems = itemProblems.length > 0 ? [] : giftCardViolations(call, user, results, pending);
  const violations = [...itemProblems, ...methodViolations(call, user), ...fundProblems];
  if (violations.length > 0) return { facts: [], violations };

  const facts = [
    swapFact(call),
    keptItemsFact(call),
    priceFact(call),
    methodFact(call, user),
    earlierCallsFact(call, pending),
  ];
  return { facts: facts.filter((fact) => fact !== ''), violations };
}
